"""Known mistakes in chain-crf, as edits of styles/textbook.py."""

from functools import partial

from autograder.authoring import Edit, Mistake

partition = partial(Edit, "BiLSTM_CRF.log_partition")
score = partial(Edit, "BiLSTM_CRF.log_score")
nll = partial(Edit, "BiLSTM_CRF.neg_log_likelihood")
viterbi = partial(Edit, "BiLSTM_CRF.viterbi_decode")


def recursions(old: str, new: str, *more: str) -> list[Edit]:
    return [partition(old, new, *more), viterbi(old, new, *more)]


def everywhere(old: str, new: str) -> list[Edit]:
    return [*recursions(old, new), score(old, new)]


UNARY, PAIRWISE = "self.linear_transform(feature_seq)", "self.pairwise_score"
START, STOP, ENDS = "self.start_score", "self.stop_score", "self.start_score, self.stop_score"
LOOP, STEP = "range(1, len(unary))", "alpha[:, :, None] + pairwise"
INNER, OUTER = "torch.logsumexp(scores, dim=1)", "torch.logsumexp(alpha + stop, dim=1)"
EMISSION, TRANSITION = "unary[t, batch, state_seq[t]]", "pairwise[state_seq[t - 1], state_seq[t]]"
LOSS, PATH = "(log_z - score).mean()", "torch.stack(path[::-1])"

POTENTIALS = [
    Mistake(
        "pairwise-transposed",
        "pairwise_score is read as [to, from]. It is indexed [state at t-1, state at t]. See equations 10, 12 and 15.",
        *everywhere(PAIRWISE, f"{PAIRWISE}.T"),
    ),
    Mistake(
        "no-pairwise",
        "the transition scores are left out, so that each position is scored alone. See equations 10, 12 and 15.",
        *everywhere(PAIRWISE, f"0 * {PAIRWISE}"),
    ),
    Mistake(
        "pairwise-subtracted",
        "the transition scores are subtracted. They are log-potentials, not costs. See equation 5.",
        *everywhere(PAIRWISE, f"-{PAIRWISE}"),
    ),
    Mistake(
        "pairwise-twice",
        "each transition score is added twice. See equations 10, 12 and 15.",
        *everywhere(PAIRWISE, f"2 * {PAIRWISE}"),
    ),
    Mistake(
        "no-start-or-stop",
        "start_score and stop_score are left out. The handout's equations have neither, but this model has both: "
        "see the docstring at the top of the file.",
        *everywhere(ENDS, f"0 * {START}, 0 * {STOP}"),
    ),
    Mistake(
        "no-start",
        "start_score is left out. It belongs to the first state, beside the potential of equations 9, 12 and 14.",
        *everywhere(START, f"0 * {START}"),
    ),
    Mistake(
        "no-stop",
        "stop_score is left out. It belongs to the last state, where equations 11, 12 and 17 end the chain.",
        *everywhere(STOP, f"0 * {STOP}"),
    ),
    Mistake(
        "start-and-stop-exchanged",
        "start_score is used for the last state or stop_score for the first. See the docstring at the top of the file.",
        *everywhere(ENDS, f"{STOP}, {START}"),
        *everywhere(ENDS, f"{START}, {START}"),
        *everywhere(ENDS, f"{STOP}, {STOP}"),
        score("stop[state_seq[-1]]", "stop[state_seq[0]]"),
        score("start[state_seq[0]]", "start[state_seq[-1]]"),
    ),
    Mistake(
        "start-or-stop-repeated",
        "start_score or stop_score is added inside the loop. Each counts once, at its own end of the chain.",
        *recursions("unary[t] +", "unary[t] + start +"),
        *recursions("unary[t] +", "unary[t] + stop +", "alpha + stop", "alpha"),
        partition("unary[t] +", "unary[t] + stop +"),
        partition(STEP, "(alpha + start)[:, :, None] + pairwise"),
        score(EMISSION, f"{EMISSION} + stop[state_seq[t]]", " + stop[state_seq[-1]]", ""),
    ),
    Mistake(
        "potentials-normalised",
        "the potentials go through a softmax or log_softmax first. A CRF is normalised only once, by Z. See "
        "equation 1.",
        *everywhere(UNARY, f"{UNARY}.log_softmax(2)"),
        *everywhere(PAIRWISE, f"{PAIRWISE}.log_softmax(1)"),
        partition(UNARY, f"{UNARY}.softmax(2)"),
    ),
    Mistake(
        "potentials-transformed",
        "the potentials go through exp or a nonlinearity first. The layer's output and pairwise_score are already the "
        "logarithms that equations 9 to 15 use.",
        *everywhere(UNARY, f"{UNARY}.exp()"),
        *everywhere(PAIRWISE, f"{PAIRWISE}.exp()"),
        partition(UNARY, f"{UNARY}.relu()"),
        partition(UNARY, f"{UNARY}.tanh()"),
    ),
    Mistake(
        "no-bias",
        "the bias of linear_transform is left out of the unary potentials.",
        *everywhere(UNARY, "feature_seq @ self.linear_transform.weight.T"),
    ),
    Mistake(
        "batch-reshaped",
        "view or reshape is used to exchange the time and batch axes. That reorders the numbers; it does not "
        "transpose.",
        *everywhere(UNARY, f"{UNARY}.reshape(feature_seq.shape[1], len(feature_seq), -1).transpose(0, 1)"),
    ),
]

RECURSION = [
    Mistake(
        "reduced-over-current-state",
        "the sum or maximum runs over the state at t, and not over the state at t-1. See equations 10 and 15.",
        partition(INNER, "torch.logsumexp(scores, dim=2)"),
        viterbi("scores.argmax(dim=1)", "scores.argmax(dim=2)", "scores.amax(dim=1)", "scores.amax(dim=2)"),
    ),
    Mistake(
        "message-on-wrong-axis",
        "the previous message is lined up with the state at t. It belongs to the state at t-1, the first axis of "
        "pairwise_score. See equations 10 and 15.",
        *recursions("alpha[:, :, None]", "alpha[:, None, :]"),
    ),
    Mistake(
        "unary-on-previous-state",
        "position t's unary potential is taken at the state at t-1. It belongs to the state at t. See equations 10, "
        "12 and 15.",
        *recursions(STEP, "(alpha + unary[t])[:, :, None] + pairwise", "alpha = unary[t] + ", "alpha = "),
        score(EMISSION, "unary[t, batch, state_seq[t - 1]]"),
    ),
    Mistake(
        "unary-of-wrong-position",
        "the step to position t uses the unary potentials of an earlier position. See equations 10, 12 and 15.",
        *recursions("unary[t]", "unary[t - 1]"),
        *recursions("unary[t]", "unary[0]"),
        score("unary[t,", "unary[t - 1,"),
    ),
    Mistake(
        "first-unary-missing",
        "the first position's unary potential is left out. See equations 9, 12 and 14.",
        *recursions("start + unary[0]", "start + 0 * unary[0]"),
        score(" + unary[0, batch, state_seq[0]]", ""),
    ),
    Mistake(
        "later-unaries-missing",
        "the unary potentials after the first position are left out. See equations 10, 12 and 15.",
        *recursions("unary[t] + ", ""),
        score(f"{EMISSION} + ", ""),
    ),
    Mistake(
        "last-unary-missing",
        "the last position's unary potential is left out. See equations 10, 12 and 15.",
        *recursions("unary[t] + ", "(t < len(unary) - 1) * unary[t] + "),
        partition("alpha + stop", "alpha - unary[-1] + stop"),
        score(EMISSION, f"(t < len(unary) - 1) * {EMISSION}"),
    ),
    Mistake(
        "unary-twice",
        "a unary potential is counted twice. Each position contributes one. See equation 12.",
        *recursions("unary[t] + ", "2 * unary[t] + "),
        *recursions("start + unary[0]", "start + 2 * unary[0]"),
        partition("alpha + stop", "alpha + unary[-1] + stop"),
        score("unary[0, batch", "2 * unary[0, batch"),
    ),
    Mistake(
        "loop-includes-first-position",
        "the loop also runs for the first position, which has no transition into it. Equations 10, 12 and 15 begin at "
        "t = 2, which is index 1.",
        partition(LOOP, "range(len(unary))"),
        partition(LOOP, "range(len(unary))", "start + unary[0]", "start + 0 * unary[0]"),
        viterbi(LOOP, "range(len(unary))", "reversed(pointers)", "reversed(pointers[1:])"),
        viterbi(
            LOOP, "range(len(unary))", "reversed(pointers)", "reversed(pointers[1:])", "+ unary[0]", "+ 0 * unary[0]"
        ),
        score(LOOP, "range(len(unary))"),
        score(LOOP, "range(len(unary))", " + unary[0, batch, state_seq[0]]", ""),
    ),
    Mistake(
        "last-position-skipped",
        "the loop stops one position early. Equations 10, 12 and 15 run up to and including T.",
        *everywhere(LOOP, "range(1, len(unary) - 1)"),
    ),
    Mistake(
        "second-position-skipped",
        "the loop starts one position late. The handout counts from 1, so its t = 2 is index 1.",
        *everywhere(LOOP, "range(2, len(unary))"),
    ),
    Mistake(
        "message-not-carried",
        "a step does not build on the message of the step before it. See equations 10 and 15.",
        *recursions("alpha[:, :, None]", "0 * alpha[:, :, None]"),
        *recursions("alpha[:, :, None]", "(start + unary[0])[:, :, None]"),
        *recursions("alpha[:, :, None]", "unary[t - 1][:, :, None]"),
    ),
    Mistake(
        "message-accumulated",
        "the new message is added to the old one. It replaces it: the old one is already inside. See equations 10 "
        "and 15.",
        *recursions("alpha = unary[t]", "alpha = alpha + unary[t]"),
    ),
    Mistake(
        "logs-multiplied",
        "log-potentials are multiplied. A product of potentials is a sum of their logarithms. See equation 10.",
        *recursions(STEP, "alpha[:, :, None] * pairwise"),
        partition("unary[t] +", "unary[t] *"),
    ),
    Mistake(
        "max-for-logsumexp",
        "a maximum stands in place of log-sum-exp. Z sums over all paths, not only the best. See equations 10 and 11.",
        partition(INNER, "scores.amax(1)", OUTER, "(alpha + stop).amax(1)"),
        partition(INNER, "scores.amax(1)"),
        partition(OUTER, "(alpha + stop).amax(1)"),
    ),
    Mistake(
        "sum-of-logs",
        "logarithms are summed or averaged over the states. It is their exponentials that add up. See equations 10 "
        "and 11.",
        partition(INNER, "scores.sum(1)"),
        partition(OUTER, "(alpha + stop).sum(1)"),
        partition(INNER, "scores.sum(1)", OUTER, "(alpha + stop).sum(1)"),
        partition(INNER, "scores.mean(1)"),
        partition(OUTER, "(alpha + stop).mean(1)"),
    ),
    Mistake(
        "shift-not-restored",
        "a maximum or a normaliser is taken out of the messages and never added back. Z needs it. See equation 11.",
        partition(INNER, f"{INNER} - scores.amax(1)"),
        partition(INNER, f"{INNER} - scores.amax(1)", OUTER, f"{OUTER} - (alpha + stop).amax(1)"),
        partition(OUTER, f"{OUTER} - (alpha + stop).amax(1)"),
        partition("alpha[:, :, None]", "alpha.log_softmax(1)[:, :, None]"),
        *recursions("alpha[:, :, None]", "(alpha - alpha.amax(1, keepdim=True))[:, :, None]"),
    ),
    Mistake(
        "stop-outside-the-sum",
        "stop_score is added after the sum over the last state. It depends on that state, so it goes inside. See "
        "equation 11.",
        partition(OUTER, "alpha.logsumexp(1) + stop.logsumexp(0)"),
        partition(OUTER, "alpha.logsumexp(1) + stop.sum()"),
    ),
    Mistake(
        "one-last-state",
        "only one of the last states is counted. Equation 11 sums over all of them.",
        partition(OUTER, "(alpha + stop)[:, -1]"),
        partition(OUTER, "(alpha + stop)[:, 0]"),
    ),
    Mistake(
        "first-sequence-for-all",
        "one sequence of the batch stands in for the others. Each has its own potentials, states and pointers.",
        *everywhere(UNARY, f"{UNARY}[:, :1].expand(-1, feature_seq.shape[1], -1)"),
        partition("unary[t]", "unary[t, 0]"),
        score("unary[t, batch,", "unary[t, 0,"),
        score("batch = ", "state_seq = state_seq[:, :1].expand_as(state_seq); batch = "),
        viterbi("pointer[batch,", "pointer[0,"),
        nll(LOSS, "(log_z - score)[0]"),
        nll(LOSS, "(log_z - score)[-1]"),
        nll(LOSS, "(log_z - score)[-1] / len(score)"),
    ),
]

SCORE_AND_LOSS = [
    Mistake(
        "transition-missing",
        "the first or the last transition is left out. T positions have T-1 of them. See equation 12.",
        score(TRANSITION, f"(t < len(unary) - 1) * {TRANSITION}"),
        score(TRANSITION, f"(t > 1) * {TRANSITION}"),
    ),
    Mistake(
        "transition-from-wrong-state",
        "a transition does not start from the state just before it. See equation 12.",
        score("state_seq[t - 1]", "state_seq[t]"),
        score("state_seq[t - 1]", "state_seq[0]"),
        score(TRANSITION, "pairwise[state_seq[t - 1], state_seq[t - 1]]"),
    ),
    Mistake(
        "repeated-transition-once",
        "a transition that occurs several times counts once, as it does when counts are set by an indexed = or "
        "+=. See equation 12.",
        score(
            "score + stop[state_seq[-1]]",
            "score + stop[state_seq[-1]] + torch.stack([sum(pairwise[p] for p in {*zip(z, z[1:])}) + 0 * "
            "stop[0] for z in state_seq.T.tolist()])",
            f" + {TRANSITION}",
            "",
        ),
    ),
    Mistake(
        "score-overwritten",
        "each step replaces the running score and does not add to it. See the sum in equation 12.",
        score("score = score + ", "score = "),
    ),
    Mistake(
        "score-summed-over-batch",
        "the potentials of all the sequences in the batch are added together. Each sequence has its own score.",
        score(EMISSION, f"{EMISSION}.sum()", "unary[0, batch, state_seq[0]]", "unary[0, batch, state_seq[0]].sum()"),
        score(TRANSITION, f"{TRANSITION}.sum()"),
    ),
    Mistake(
        "score-normalised",
        "log Z is subtracted from the score. Equations 12 and 17 ask for the unnormalised one.",
        score("return score", "return -self.log_partition(feature_seq) + score"),
        viterbi("return final.amax(dim=1)", "return final.amax(dim=1) - self.log_partition(feature_seq)"),
    ),
    Mistake(
        "log-likelihood",
        "the sign is reversed, which gives the log-likelihood and not its negative. See equation 13.",
        nll(LOSS, "(score - log_z).mean()"),
    ),
    Mistake(
        "sum-over-batch",
        "the losses of a batch are summed. Equation 7 takes their mean.",
        nll(LOSS, "(log_z - score).sum()"),
    ),
    Mistake(
        "mean-over-positions",
        "the loss is divided by the length of the sequences. Equation 7 averages over the batch alone.",
        nll(LOSS, f"{LOSS} / len(obs_seq)"),
        nll(LOSS, "(log_z - score).sum() / len(obs_seq)"),
    ),
    Mistake(
        "score-added",
        "the score and log Z have the same sign. Equation 13 is a difference.",
        nll(LOSS, "(log_z + score).mean()"),
        nll(LOSS, "-(log_z + score).mean()"),
    ),
    Mistake(
        "term-missing",
        "one of the two terms of equation 13 is left out. The loss needs both log Z and the score.",
        nll(LOSS, "-score.mean()"),
        nll(LOSS, "log_z.mean()"),
    ),
    Mistake(
        "best-score-for-log-z",
        "Viterbi's best score stands in place of log Z. That is the perceptron's loss. See equation 13.",
        nll("self.log_partition(features)", "self.viterbi_decode(features)[0]"),
    ),
    Mistake(
        "predicted-states-scored",
        "the decoded states are scored, and not the given state_seq. See equation 13.",
        nll("self.log_score(features, state_seq)", "self.viterbi_decode(features)[0]"),
    ),
    Mistake(
        "cross-entropy",
        "each position gets its own cross entropy. Equation 13 is the likelihood of the whole sequence.",
        nll(LOSS, "torch.nn.functional.cross_entropy(self.linear_transform(features).transpose(1, 2), state_seq)"),
    ),
]

DECODING = [
    Mistake(
        "logsumexp-for-max",
        "log-sum-exp stands in place of the maximum. Viterbi follows the best path alone. See equations 15 and 17.",
        viterbi("scores.amax(dim=1)", "scores.logsumexp(1)"),
        viterbi("scores.amax(dim=1)", "scores.logsumexp(1)", "final.amax(dim=1)", "final.logsumexp(1)"),
        viterbi("final.amax(dim=1)", "final.logsumexp(1)"),
    ),
    Mistake(
        "minimum-for-maximum",
        "a minimum is taken. Scores are log-potentials, so the best path has the highest. See equations 15 to 18.",
        viterbi(
            "final.amax(dim=1)",
            "-final.amax(dim=1)",
            UNARY,
            f"-{UNARY}",
            f"{PAIRWISE}, {ENDS}",
            f"-{PAIRWISE}, -{START}, -{STOP}",
        ),
        viterbi("scores.argmax", "scores.argmin"),
    ),
    Mistake(
        "maximum-starts-at-zero",
        "a running maximum starts at zero. Scores are logarithms and are often negative. See equations 15 and 17.",
        viterbi("scores.amax(dim=1)", "scores.amax(dim=1).clamp(min=0)"),
        viterbi("unary[t] + scores.amax(dim=1)", "(unary[t] + scores.amax(dim=1)).clamp(min=0)"),
        viterbi("final.amax(dim=1)", "final.amax(dim=1).clamp(min=0)"),
    ),
    Mistake(
        "stop-after-choosing",
        "the last state is chosen before stop_score is added. See equation 18.",
        viterbi("final.argmax", "alpha.argmax"),
        viterbi("final.argmax", "alpha.argmax", "final.amax(dim=1)", "final[batch, path[0]]"),
    ),
    Mistake(
        "stop-not-in-max-score",
        "stop_score helps to choose the last state but is missing from max_score. See equation 17.",
        viterbi("final.amax", "alpha.amax"),
        viterbi("final.amax(dim=1)", "alpha[batch, path[0]]"),
    ),
    Mistake(
        "path-reversed",
        "the path is returned from the last position to the first, the order in which equation 19 finds it.",
        viterbi("path[::-1]", "path"),
    ),
    Mistake(
        "no-backtracking",
        "each position takes its own best state and no pointers are followed. Those states need not form the best "
        "path. See equation 19.",
        viterbi(PATH, "torch.stack([*alphas[:-1], final]).argmax(2)"),
        viterbi(PATH, "torch.stack(alphas).argmax(2)"),
        viterbi(PATH, "unary.argmax(2)"),
    ),
    Mistake(
        "greedy",
        "each step keeps only its best state. Equation 15 keeps the best score for every state.",
        viterbi(STEP, "alpha.masked_fill(alpha < alpha.amax(1, keepdim=True), -torch.inf)[:, :, None] + pairwise"),
    ),
    Mistake(
        "pointers-in-forward-order",
        "the back pointers are followed from the first position on. Equation 19 runs from T down.",
        viterbi("reversed(pointers)", "pointers"),
    ),
    Mistake(
        "pointers-off-by-one",
        "the back pointers of a neighbouring position are used. The pointers of position t give the state at t-1. See "
        "equation 19.",
        viterbi("reversed(pointers)", "reversed([0 * p for p in pointers[:1]] + pointers[:-1])"),
        viterbi("reversed(pointers)", "reversed(pointers[-1:] + pointers[:-1])"),
        viterbi("reversed(pointers)", "reversed(pointers[1:] + pointers[-1:])"),
        viterbi(PATH, "torch.stack([*path[-2::-1], path[0]])"),
    ),
    Mistake(
        "pointer-state-not-updated",
        "every back pointer is looked up at the last state. Each lookup uses the state just found. See equation 19.",
        viterbi("path[-1]]", "path[0]]"),
    ),
    Mistake(
        "pointers-from-wrong-scores",
        "the back pointers do not record the very maximum of equation 15. See equation 16.",
        viterbi("scores.argmax(dim=1)", "scores.argmax(dim=2)"),
        viterbi("scores.argmax(dim=1)", "(alpha[:, :, None] + pairwise.T).argmax(1)"),
    ),
    Mistake(
        "end-of-path-unset",
        "the first or the last state of the path is never chosen, and keeps a default. See equations 18 and 19.",
        viterbi("final.argmax(dim=1)", "0 * batch"),
        viterbi(PATH, "torch.stack([0 * batch, *path[-2::-1]]) if pointers else path[0][None]"),
        viterbi(PATH, "torch.stack([*path[:0:-1], 0 * batch])"),
    ),
    Mistake(
        "path-reshaped",
        "a [B, T] path is turned into [T, B] with view or reshape. That reorders the states; it does not transpose.",
        viterbi(PATH, f"{PATH}.T.reshape(len(unary), -1)"),
    ),
]

GENERAL = [
    Mistake(
        "overflow",
        None,
        partition(INNER, "scores.exp().sum(1).log()"),
        partition(INNER, "(scores - scores.max()).exp().sum(1).log() + scores.max()"),
        partition(OUTER, "(alpha + stop).double().exp().sum(1).log()"),
        viterbi("scores.amax(dim=1)", "scores.amax(dim=1).clamp(min=-100)"),
        viterbi("scores.amax(dim=1)", "scores.amax(dim=1).clamp(min=-10_000)"),
    ),
    Mistake("gradient-cut", None, partition(PAIRWISE, f"{PAIRWISE}.data"), nll("(obs_seq)\n", "(obs_seq).detach()\n")),
    Mistake("gradient-partial", None, partition("unary[0]", "unary[0].detach()"), nll("(log_z -", "(log_z.detach() -")),
    Mistake("inputs-overwritten", None, viterbi("batch = ", "feature_seq *= 2; batch = ")),
    Mistake(
        "depends-on-earlier-calls",
        None,
        partition(PAIRWISE, f"vars(self).setdefault('kept', {PAIRWISE}.clone())"),
        viterbi("[alpha], []", "[alpha], vars(self).setdefault('pointers', [])"),
    ),
    Mistake("wrong-shape", None, partition(OUTER, f"{OUTER}[:, None]"), nll(LOSS, "log_z - score")),
    Mistake("transposed", None, viterbi(PATH, f"{PATH}.T")),
    Mistake("results-swapped", None, viterbi(f"final.amax(dim=1), {PATH}", f"{PATH}, final.amax(dim=1)")),
    Mistake("imprecise", None, partition(INNER, f"{INNER} + 0.002")),
    Mistake("truncated", None, viterbi("final.amax(dim=1)", "final.amax(dim=1).long()")),
    Mistake("wrong-sign", None, score("return score + ", "return -score - ")),
    Mistake("off-by-constant", None, partition(OUTER, f"{OUTER} + 1")),
    Mistake("off-by-factor", None, partition(OUTER, f"{OUTER} / 0.693")),
    Mistake("right-only-at-B-1", None, partition(INNER, f"{INNER}.mean(0)")),
    Mistake("path-misses-score", None, viterbi("pointer[batch, path[-1]]", "pointer[batch, path[-1] - 1]")),
]

MISTAKES = POTENTIALS + RECURSION + SCORE_AND_LOSS + DECODING + GENERAL
