"""A small named-entity corpus from templates, for runs without data. Some names are both people and places."""

from random import Random

from autograder.experiments.entities.iob import TaggedSentence

SIZES = {"train": 320, "dev": 60, "test": 100}
TEMPLATES = (
    "Person bought 300 shares of Org in Time .",
    "In Time , Org hired Person .",
    "Person moved to Place .",
    "Org opened an office in Place last Time .",
    "Person met Person in Place .",
    "Shares of Org fell in Time .",
    "The train from Place to Place was late .",
    "Person said that Org had sold nothing .",
)
# A name is one word of each part, and the later parts may be left off.
NAME_PARTS = {
    "Person": ("Jim Ada Grace Alan May Jordan Austin Noor Wei Ravi", "Okafor Lindqvist Tanaka Moreau Silva"),
    "Org": ("Acme Globex Initech Hooli Tanaka Silva Vandelay", "Corp. Labs Bank Industries"),
    "Place": ("Pittsburgh Lagos Jordan Austin Osaka Lyon Lima", "Heights Harbour"),
    "Time": ("2006 1999 2021 May June March winter",),
}


def toy_entities(seed: int) -> dict[str, list[TaggedSentence]]:
    random = Random(seed)

    def sentence() -> TaggedSentence:
        words, tags = [], []
        for slot in random.choice(TEMPLATES).split():
            if parts := NAME_PARTS.get(slot):
                name = [random.choice(part.split()) for part in parts[: random.randint(1, len(parts))]]
                words += name
                tags += [f"B-{slot}"] + [f"I-{slot}"] * (len(name) - 1)
            else:
                words.append(slot)
                tags.append("O")
        return TaggedSentence(words, tags)

    return {split: [sentence() for _ in range(size)] for split, size in SIZES.items()}
