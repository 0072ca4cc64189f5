"""The handouts' experiments: training on trees and on named entities, and preparing their data."""

# What a student's kit needs of this folder. These import only each other and autograder.engine.errors.
TREE_DRIVER_FILES = (
    "__init__.py",
    "data_files.py",
    "model_files.py",
    "options.py",
    "output.py",
    "toy_trees.py",
    "tree_models.py",
    "tree_report.py",
    "tree_training.py",
    "treebank.py",
    "vocabulary.py",
)
