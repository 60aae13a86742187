"""The one learner: training, calibration, scoring and the model file."""
