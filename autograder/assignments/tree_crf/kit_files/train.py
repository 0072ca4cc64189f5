"""Train your models, and draw the table and plots of questions 12 to 14. See `python train.py --help`."""

from pathlib import Path

from autograder.experiments.tree_training import main

if __name__ == "__main__":
    main(models=Path(__file__).resolve().parent)
