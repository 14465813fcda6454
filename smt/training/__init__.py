"""The parts to learn, and the steps that learn, tune, adapt and export a model."""
