"""Fine-tune the one-pass analyser.

accelerate launch recipes/train_analyzer.py [CONFIG.yaml] [--preset fast] [--flags]
"""

from zp_hf.training.run import main

if __name__ == "__main__":
    main("analyzer")
