"""The parts to learn, and the steps that learn, tune, adapt, shrink and export a model."""
