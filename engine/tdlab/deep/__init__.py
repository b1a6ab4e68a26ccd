"""DQN, written once in torch. Nothing outside this package imports torch."""
