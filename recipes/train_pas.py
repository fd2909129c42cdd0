"""Fine-tune omitted-argument resolution as reading comprehension (Takahashi et al., 2019).

accelerate launch recipes/train_pas.py [CONFIG.yaml] [--mode single|joint|stepwise] [--flags]
"""

from zp_hf.training.run import main

if __name__ == "__main__":
    main("pas")
