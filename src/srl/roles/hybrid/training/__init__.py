"""Training the encoder that scores role spans. Only this folder of `roles` needs PyTorch."""
