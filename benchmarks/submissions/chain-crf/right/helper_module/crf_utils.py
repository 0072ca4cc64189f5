"""Small tensor helpers for the CRF."""

import torch


def log_sum_exp(x, dim):
    """Stable log(sum(exp(x))) along dim."""
    shift = x.max(dim=dim, keepdim=True).values
    summed = torch.exp(x - shift).sum(dim=dim)
    return shift.squeeze(dim) + torch.log(summed)


def extend(message, transitions):
    """Scores of all one-step extensions: [batch, from] and [from, to] give [batch, from, to]."""
    return message[:, :, None] + transitions[None, :, :]


def pick(table, index):
    """table[b, index[b]] for every b."""
    return table[torch.arange(table.shape[0]), index]


def backtrack(pointers, last_tag):
    """Follow a list of [batch, tags] back pointers from the last tag. Gives [time, batch]."""
    tags = [last_tag]
    for k in range(len(pointers) - 1, -1, -1):
        tags.append(pick(pointers[k], tags[-1]))
    tags.reverse()
    return torch.stack(tags, dim=0)
