"""What every layer uses: errors, arrays, kernels, hash tables, parallel work and progress."""
