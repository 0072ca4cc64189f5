"""Known mistakes in tree-crf, as edits of styles/textbook.py."""

from functools import partial

from autograder.authoring import Edit, Mistake

encoder = partial(Edit, "Encoder.forward")
forward = partial(Edit, "Baseline.forward")
loss = partial(Edit, "Baseline.loss")
potentials = partial(Edit, "LSTM_CRF.potentials")
bp = partial(Edit, "belief_propagation")
score = partial(Edit, "log_score")
nll = partial(Edit, "negative_log_likelihood")
accuracy = partial(Edit, "accuracy")

COMBINE, OUTPUTS = "self.combine(torch.cat([left, right]))", "self.lstm(self.embedding(words))[0]"
SCORES, LEAVES = "self.output(self.encoder(words, parents))", "[n for n in range(len(parents)) if n not in parents]"
UP = "torch.logsumexp(pairwise[node] + inside[node][None, :], dim=1)"
DOWN = "torch.logsumexp(pairwise[node] + outside[:, None], dim=0)"
OUTSIDE, FACTOR = "unary[parent] + down[parent] + siblings", "outside[:, None] + inside[node][None, :] + pairwise[node]"
BELIEFS, START = "torch.stack(inside) + torch.stack(down)", "inside, up = [], []"
LOG_Z, AT_LABELS = "torch.logsumexp(beliefs[-1], dim=0)", "[torch.arange(len(labels)), labels]"

BASELINE = [
    Mistake(
        "children-exchanged",
        "combine gets [right child, left child]. The left child is the one with the lower number. See section B.3.",
        encoder("[left, right]", "[right, left]"),
    ),
    Mistake(
        "only-child-not-doubled",
        "an only child is padded with zeros or passed up as it is. It is concatenated with itself and goes through "
        "combine. See section B.3.",
        encoder("[left, right]", "[left, right * (len(children) - 1)]"),
        encoder("[left, right]", "[left * (len(children) - 1), right]"),
        encoder(COMBINE, f"{COMBINE} if children[1:] else left"),
    ),
    Mistake(
        "one-child-twice",
        "one child fills both halves of combine's input, even where there are two. See section B.3.",
        encoder("[left, right]", "[left, left]"),
        encoder("[left, right]", "[right, right]"),
    ),
    Mistake(
        "nonlinearity-in-encoder",
        "a nonlinearity such as tanh or relu follows combine. Section B.3 has a linear layer alone.",
        *(encoder(COMBINE, f"{COMBINE}.{name}()") for name in ("tanh", "relu", "sigmoid")),
        encoder(COMBINE, f"{COMBINE}.tanh() if children[1:] else {COMBINE}"),
    ),
    Mistake(
        "no-bias",
        "a linear layer's bias is left out.",
        encoder(COMBINE, f"{COMBINE} - self.combine.bias"),
        potentials("(hidden)", "(hidden) - self.unary_layer.bias"),
        potentials("unary, pairwise", "unary, pairwise - self.pairwise_layer.bias.view(self.tag_size, -1)"),
    ),
    Mistake(
        "descendants-for-children",
        "the leftmost and rightmost words under a node are combined. Section B.3 uses its direct children.",
        encoder(
            "hidden, leaf = [], 0",
            "hidden, leaf = [], 0; end = lambda n, i: end(children_of(parents)[n][i], i) if n in parents else n",
            "hidden[children[0]], hidden[children[-1]]",
            "hidden[end(node, 0)], hidden[end(node, -1)]",
        ),
    ),
    Mistake(
        "children-averaged",
        "the children's states are averaged or added. Section B.3 concatenates them for combine.",
        encoder(COMBINE, "(left + right) / 2"),
        encoder(COMBINE, "left + right"),
    ),
    Mistake(
        "words-read-alone",
        "the LSTM sees each word alone, as a batch of one-word sentences. It should read them in sequence: its input's "
        "first axis is time.",
        encoder(OUTPUTS, "self.lstm(self.embedding(words)[None])[0][0]"),
    ),
    Mistake(
        "leaf-gets-wrong-word",
        "a leaf gets the LSTM's output at another word. The k-th leaf, not node k, stands over word k.",
        encoder("outputs[leaf]", "outputs[min(node, len(words) - 1)]"),
        encoder("outputs[leaf]", "outputs[node % len(words)]"),
        encoder("outputs[leaf]", "outputs[0]"),
        encoder("outputs[leaf]", "outputs[-1]"),
        encoder("outputs[leaf]", "outputs[-1 - leaf]"),
        encoder("outputs[leaf]", "outputs[leaf - 1]"),
    ),
    Mistake(
        "sentence-reversed",
        "the LSTM reads the sentence from right to left. See figure B.2.",
        encoder(OUTPUTS, "self.lstm(self.embedding(words.flip(0)))[0].flip(0)"),
    ),
    Mistake(
        "cell-state-for-output",
        "a leaf gets the LSTM's cell state. Section B.3 uses its output.",
        encoder("outputs[leaf]", "self.lstm(self.embedding(words[: leaf + 1]))[1][1][0]"),
    ),
    Mistake(
        "leaves-combined",
        "leaves go through combine too. A leaf's hidden state is the LSTM's output itself. See section B.3.",
        encoder("outputs[leaf]", "self.combine(outputs[leaf].repeat(2))"),
    ),
    Mistake(
        "probabilities-for-scores",
        "a softmax is applied. Return raw scores or log-probabilities: cross entropy normalises them itself.",
        forward(SCORES, f"{SCORES}.softmax(1)"),
        loss("scores.log_softmax(1)", "scores.softmax(1).log_softmax(1)"),
    ),
    Mistake(
        "softmax-over-nodes",
        "the softmax runs over the nodes. Each node has its own distribution over the tags. See section B.3.",
        forward(SCORES, f"{SCORES}.log_softmax(0)"),
        loss("log_softmax(1)", "log_softmax(0)"),
    ),
    Mistake(
        "nonlinearity-at-output",
        "a nonlinearity comes before or after the output layer. The scores are linear in the hidden state.",
        *(forward(SCORES, f"{SCORES}.{name}()") for name in ("tanh", "relu", "sigmoid")),
        *(forward("parents))", f"parents).{name}())") for name in ("tanh", "relu")),
    ),
    Mistake(
        "loss-summed",
        "the nodes' cross entropies are summed, or divided by the number of words. The loss is their mean over nodes.",
        loss("losses.mean()", "losses.sum()"),
        loss("losses.mean()", "losses.sum() / len(words)"),
    ),
    Mistake(
        "loss-on-some-nodes",
        "only some nodes count in the loss. It is the mean over all N of them.",
        loss("losses.mean()", f"losses[{LEAVES}].mean()"),
        loss("losses.mean()", "losses[-1]"),
        loss("losses.mean()", "losses[labels != 0].mean()"),
        loss("losses.mean()", "losses[:-1].mean()"),
    ),
    Mistake(
        "loss-without-log-softmax",
        "raw scores or probabilities are taken for log-probabilities, as nll_loss does. Cross entropy needs the "
        "log-softmax.",
        loss("scores.log_softmax(1)", "scores"),
        loss("log_softmax(1)", "softmax(1)"),
    ),
]

POTENTIALS = [
    Mistake(
        "child-before-parent",
        "pairwise_layer gets [child, parent]. Its input is [parent, child].",
        potentials("[parent, child]", "[child, parent]"),
    ),
    Mistake(
        "edge-from-wrong-nodes",
        "an edge's potential is not made from its own two nodes. Edge i joins node i to parents[i].",
        potentials("[parent, child]", "[child, child]"),
        potentials("[parent, child]", "[parent, parent]"),
        potentials("hidden[parents[:-1]]", "hidden[1:]"),
        potentials("hidden[:-1]", "hidden[1:]"),
        potentials("hidden[parents[:-1]], hidden[:-1]", "hidden[parents[1:]], hidden[1:]"),
    ),
    Mistake(
        "edges-out-of-order",
        "the edges are listed parent by parent, or backwards. Edge i is the one above node i.",
        potentials("unary, pairwise", "unary, pairwise[sorted(range(len(pairwise)), key=parents.__getitem__)]"),
        potentials("unary, pairwise", "unary, pairwise.flip(0)"),
    ),
    Mistake(
        "root-has-an-edge",
        "the root's -1 is used as an index, which Python reads as the last node. The root has no parent and no edge.",
        potentials("hidden[parents[:-1]], hidden[:-1]", "hidden[parents], hidden"),
        score("sum(edge_terms)", "sum(edge_terms) + pairwise[-1:, labels[-1], labels[-1]].sum()"),
    ),
    Mistake(
        "potentials-transformed",
        "the layers' outputs go through exp, a softmax or a nonlinearity. They are already the logarithms of the "
        "potentials. See step 1 of section B.4.",
        *(
            potentials("return unary, pairwise", f"return unary.{a}, pairwise{b}")
            for a in ("exp()", "relu()", "tanh()", "log_softmax(-1)", "softmax(-1)")
            for b in ("", f".{a}")
        ),
        potentials("unary, pairwise", "unary, pairwise.log_softmax(-1)"),
        potentials("unary, pairwise", "unary, pairwise.flatten(1).log_softmax(1).view_as(pairwise)"),
        bp(START, f"{START}; unary, pairwise = unary.exp(), pairwise.exp()"),
        bp(START, f"{START}; unary = unary.log_softmax(1)"),
    ),
    Mistake(
        "pairwise-transposed",
        "an edge's table is read as [child's tag, parent's tag]. It is indexed [parent's tag, child's tag].",
        potentials("unary, pairwise", "unary, pairwise.transpose(1, 2)"),
        bp(START, f"{START}; pairwise = pairwise.transpose(1, 2)"),
        bp(START, f"{START}; pairwise = pairwise.transpose(1, 2)", ", factor_beliefs\n", ", factor_beliefs.mT\n"),
        score("labels[parent], labels[node]", "labels[node], labels[parent]"),
    ),
]

PROPAGATION = [
    Mistake(
        "own-message-sent-back",
        "the message down to a child includes that child's own message up, so its evidence counts twice. See the "
        "excluded neighbour in the variable message of step 2a.",
        bp(" if other != node", ""),
        bp("+ outside[:, None], dim", "+ (outside + up[node])[:, None], dim"),
    ),
    Mistake(
        "sibling-left-out",
        "the message down to a child lacks its sibling's message up. Only the child's own is excluded. See step 2a.",
        bp(" + siblings", ""),
        bp("other != node", "other == node"),
        bp("other != node", "other > node"),
        bp("other != node", "other < node"),
        bp("+ outside[:, None], dim", "+ (outside - siblings)[:, None], dim"),
    ),
    Mistake(
        "message-from-above-left-out",
        "the message down to a child lacks what its parent heard from above. Go from the root down, so that this is "
        "ready. See step 2b.",
        bp(" + down[parent]", ""),
        bp("+ outside[:, None], dim", "+ (outside - down[parent])[:, None], dim"),
    ),
    Mistake(
        "unary-left-out-downward",
        "the message down to a child lacks the parent's unary potential, which is one of its factors. See step 2a.",
        bp("unary[parent] + ", ""),
        bp("+ outside[:, None], dim", "+ (outside - unary[parent])[:, None], dim"),
        bp("unary[parent] + ", "unary[node] + "),
    ),
    Mistake(
        "unary-left-out-upward",
        "a message up lacks the sender's unary potential, which is one of its factors. See step 2a.",
        bp("+ inside[node][None, :], dim", "+ (inside[node] - unary[node])[None, :], dim"),
        bp("unary[node] + sum", "unary[node] * (not children[node]) + sum"),
        bp("unary[node] + sum", "unary[node] * bool(children[node]) + sum"),
    ),
    Mistake(
        "subtree-left-out-upward",
        "a message up lacks the messages from the sender's own children. Go from the leaves up, so that they are "
        "ready. See step 2a.",
        bp("+ inside[node][None, :], dim", "+ unary[node][None, :], dim"),
    ),
    Mistake(
        "one-child-only",
        "a node hears from only one of its two children, as when the second message replaces the first. See the "
        "product in step 2a.",
        *(bp("in children[node])", f"in children[node][{one}])") for one in (":1", "-1:")),
        *(
            bp("in children[node])", f"in children[node][{one}])", OUTSIDE, "inside[parent] + down[parent] - up[node]")
            for one in (":1", "-1:")
        ),
    ),
    Mistake(
        "only-child-twice",
        "an only child's message is counted twice. That rule is the encoder's; in the CRF an only child has one edge.",
        bp("in children[node])", "in (children[node] * 2)[:2])"),
    ),
    Mistake(
        "no-downward-pass",
        "the beliefs use the upward messages alone, which is right only at the root. See steps 2b and 2c.",
        bp(BELIEFS, "torch.stack(inside)"),
    ),
    Mistake(
        "belief-lacks-a-factor",
        "a variable's belief lacks its unary potential or its children's messages. It takes every neighbouring factor. "
        "See step 2c.",
        bp(BELIEFS, f"{BELIEFS} - unary"),
        bp(BELIEFS, "unary + torch.stack(down)"),
    ),
    Mistake(
        "unary-twice",
        "a unary potential is counted twice. It is already inside the node's message. See step 2c.",
        bp(BELIEFS, f"{BELIEFS} + unary"),
        bp("unary[parent] + ", "2 * unary[parent] + "),
        bp("unary[node] + sum", "2 * unary[node] + sum"),
        bp("unary[node] + sum", "(1 + (not children[node])) * unary[node] + sum"),
        bp("[torch.zeros(unary.shape[1])]", "[unary[-1]]"),
    ),
    Mistake(
        "wrong-axis-upward",
        "the message up sums over, or lines the child's message up with, the parent's tag. The child's tag is the last "
        "axis of pairwise. See the factor message of step 2a.",
        bp("dim=1", "dim=0"),
        bp("inside[node][None, :], dim=1", "inside[node][:, None], dim=1"),
        bp("inside[node][None, :], dim=1", "inside[node][:, None], dim=0"),
    ),
    Mistake(
        "wrong-axis-downward",
        "the message down treats the edge's table as the message up does. Going down, it is the parent's tag, the "
        "first axis, that is summed out. See step 2b.",
        bp("dim=0", "dim=1"),
        bp("outside[:, None], dim=0", "outside[None, :], dim=0"),
        bp("outside[:, None], dim=0", "outside[None, :], dim=1"),
    ),
    Mistake(
        "parents-edge-used",
        "a message uses another edge's table. The edge between a node and its parent has the child's number.",
        bp("pairwise[node] + outside", "pairwise[min(parent, len(pairwise) - 1)] + outside"),
        bp(START, f"{START}; pairwise = pairwise[[min(p, len(pairwise) - 1) for p in parents[:-1]]]"),
        bp(START, f"{START}; pairwise = pairwise.roll(1, 0)"),
        bp(START, f"{START}; pairwise = pairwise[:1].expand_as(pairwise)"),
        score("pairwise[node,", "pairwise[min(parent, len(pairwise) - 1),"),
        score("pairwise[node,", "pairwise[node - 1,"),
        score("pairwise[node,", "pairwise[0,"),
    ),
    Mistake(
        "max-product",
        "a maximum stands in place of log-sum-exp. That is max-product, and step 2 asks for sum-product.",
        bp(UP, "(pairwise[node] + inside[node]).amax(1)", DOWN, "(pairwise[node] + outside[:, None]).amax(0)"),
        bp(UP, "(pairwise[node] + inside[node]).amax(1)"),
        bp(DOWN, "(pairwise[node] + outside[:, None]).amax(0)"),
        nll(LOG_Z, "beliefs[-1].max()"),
    ),
    Mistake(
        "sum-of-logs",
        "logarithms are summed over the tags. It is their exponentials that add up. See step 3.",
        bp(UP, "(pairwise[node] + inside[node]).sum(1)", DOWN, "(pairwise[node] + outside[:, None]).sum(0)"),
        bp(UP, "(pairwise[node] + inside[node]).sum(1)"),
        bp(DOWN, "(pairwise[node] + outside[:, None]).sum(0)"),
        bp(UP, "pairwise[node] @ inside[node]", DOWN, "outside @ pairwise[node]"),
        nll(LOG_Z, "beliefs[-1].sum()"),
    ),
    Mistake(
        "messages-added",
        "incoming messages are combined with log-sum-exp. They multiply, so their logarithms add. See step 3.",
        bp(
            "sum(up[child] for child in children[node])",
            "(torch.stack([up[c] for c in children[node]]).logsumexp(0) if children[node] else 0)",
        ),
        bp(BELIEFS, "torch.stack(inside).logaddexp(torch.stack(down))"),
    ),
    Mistake(
        "messages-start-at-one",
        "an empty message is filled with ones. In log space the neutral message is zero. See step 3.",
        bp("torch.zeros", "torch.ones"),
        bp("for child in children[node])", "for child in children[node]) + 1"),
    ),
    Mistake(
        "beliefs-normalised",
        "the beliefs or messages are normalised. Each belief should sum to Z, which the loss needs. See step 2c.",
        bp(BELIEFS, f"({BELIEFS}).log_softmax(1)", FACTOR, f"({FACTOR}) - ({FACTOR}).logsumexp((0, 1))"),
        bp(BELIEFS, f"({BELIEFS}).log_softmax(1)"),
        bp(FACTOR, f"({FACTOR}) - ({FACTOR}).logsumexp((0, 1))"),
        bp(UP, f"{UP}.log_softmax(0)", DOWN, f"{DOWN}.log_softmax(0)"),
    ),
    Mistake(
        "factor-belief-from-beliefs",
        "a factor's belief uses a variable's whole belief. It takes the message from the variable, which leaves out "
        "what that factor sent. See step 2c.",
        bp(FACTOR, f"{FACTOR} + up[node][:, None] + down[node]"),
        bp(FACTOR, f"{FACTOR} + up[node][:, None]"),
        bp(FACTOR, f"{FACTOR} + down[node]"),
    ),
    Mistake(
        "factor-belief-from-wrong-messages",
        "a factor's belief uses the messages that the factor sends, or bare unary potentials. It takes the messages "
        "that it receives. See step 2c.",
        bp(FACTOR, "up[node][:, None] + down[node] + pairwise[node]"),
        bp(FACTOR, "down[node][:, None] + up[node] + pairwise[node]"),
        bp(FACTOR, "outside[:, None] + up[node] + pairwise[node]"),
        bp(FACTOR, "down[node][:, None] + inside[node] + pairwise[node]"),
        bp(FACTOR, "outside[:, None] + unary[node] + pairwise[node]"),
        bp(FACTOR, "unary[parent][:, None] + unary[node] + pairwise[node]"),
    ),
    Mistake(
        "factor-belief-lacks-a-term",
        "a factor's belief lacks its own potential or one of its two incoming messages. See step 2c.",
        bp(FACTOR, "outside[:, None] + inside[node]"),
        bp(FACTOR, "outside[:, None] + pairwise[node]"),
        bp(FACTOR, "inside[node] + pairwise[node]"),
    ),
    Mistake(
        "factor-belief-axes",
        "the two messages into a factor are lined up with each other's axes. Its belief is indexed [parent's tag, "
        "child's tag].",
        bp(FACTOR, "outside + inside[node][:, None] + pairwise[node]"),
        bp(FACTOR, "outside + inside[node] + pairwise[node]"),
    ),
]

LOSS_AND_ACCURACY = [
    Mistake(
        "score-lacks-edges",
        "the edges' potentials are left out of the score. It has a term for each node and each edge. See step 4.",
        score(" + sum(edge_terms)", ""),
        nll("log_score(parents, unary, pairwise, labels)", f"unary{AT_LABELS}.sum()"),
    ),
    Mistake(
        "score-lacks-nodes",
        "the unary potential of the root, or of other nodes, is left out of the score. All N nodes count. See step 4.",
        score("sum(node_terms)", "sum(node_terms[:-1], 0 * unary[0, 0])"),
        score("sum(node_terms)", "sum(node_terms[1:], 0 * unary[0, 0])"),
        score("sum(node_terms)", f"sum(node_terms[n] for n in {LEAVES})"),
        score("sum(node_terms)", "0 * unary[0, 0]"),
    ),
    Mistake(
        "score-edge-count",
        "an edge is skipped or counted twice. Each of the N-1 edges counts once. See step 4.",
        score("sum(edge_terms)", "sum(edge_terms[:-1])"),
        score("sum(edge_terms)", "sum(edge_terms[1:])"),
        score("sum(edge_terms)", "2 * sum(edge_terms)"),
    ),
    Mistake(
        "score-wrong-label",
        "an edge is looked up with another node's label in place of the parent's. Edge i joins node i to parents[i].",
        score("labels[parent]", "labels[node]"),
        score("labels[parent]", "labels[node + 1]"),
    ),
    Mistake(
        "averaged-over-nodes",
        "a mean stands in place of a sum. The score and the NLL are summed over the tree. See step 4.",
        score("sum(node_terms) + sum(edge_terms)", "(sum(node_terms) + sum(edge_terms)) / len(parents)"),
        score(
            "sum(node_terms) + sum(edge_terms)",
            "sum(node_terms) / len(parents) + sum(edge_terms) / max(1, len(edge_terms))",
        ),
        nll("log_z - score", "(log_z - score) / len(parents)"),
    ),
    Mistake(
        "cross-entropy-of-marginals",
        "each node's marginal gets its own cross entropy. Step 4 asks for the likelihood of the whole labelling, and "
        "the nodes are not independent.",
        nll("log_z - score", f"-beliefs.log_softmax(1){AT_LABELS}.sum()"),
        nll("log_z - score", f"-beliefs.log_softmax(1){AT_LABELS}.mean()"),
    ),
    Mistake(
        "log-likelihood",
        "the sign is reversed, which gives the log-likelihood and not its negative. See step 4.",
        nll("log_z - score", "score - log_z"),
    ),
    Mistake(
        "log-z-from-all-beliefs",
        "log Z is taken from all the beliefs together. Any one belief already sums to Z. See the hint in step 4.",
        nll(LOG_Z, "beliefs.logsumexp((0, 1))"),
        nll(LOG_Z, "beliefs.logsumexp(1).sum()"),
    ),
    Mistake(
        "log-z-from-unaries",
        "log Z is taken from unary potentials or a leaf's message alone. It comes from a belief. See the hint "
        "in step 4.",
        nll(LOG_Z, "unary[0].logsumexp(0)"),
        nll(LOG_Z, "unary.logsumexp(1).sum()"),
        nll(LOG_Z, "unary[-1].logsumexp(0)"),
    ),
    Mistake(
        "beliefs-as-score",
        "the labels are scored with the beliefs. Step 4 scores them with the potentials.",
        nll("log_z - score", f"log_z - beliefs{AT_LABELS}.sum()"),
        nll("log_z - score", "log_z - beliefs[-1, labels[-1]]"),
        nll("log_score(parents, unary,", "log_score(parents, beliefs,"),
    ),
    Mistake(
        "term-missing-or-added",
        "log Z or the score is left out, or the two have the same sign. The NLL is their difference. See step 4.",
        *(nll("log_z - score", wrong) for wrong in ("-score", "log_z", "log_z + score", "-log_z - score")),
    ),
    Mistake(
        "wrong-leaves",
        "the wrong nodes are taken for leaves. A leaf is a node that is nobody's parent, wherever it is in the order.",
        accuracy("correct[leaves]", "correct[: len(leaves)]"),
        accuracy("correct[leaves]", "correct"),
        accuracy("node not in parents", "node in parents"),
        accuracy("node not in parents", "parents.count(node) < 2"),
        accuracy("node not in parents", "parents[node] != -1"),
    ),
    Mistake(
        "wrong-denominator",
        "a count is divided by the wrong total, or by none. Each accuracy is a fraction of its own nodes. See "
        "section B.1.",
        accuracy("correct[leaves].mean()", "correct[leaves].sum() / len(parents)"),
        accuracy("correct.mean()", "correct.sum() / len(leaves)"),
        accuracy("correct.mean(), correct[leaves].mean()", "correct.sum(), correct[leaves].sum()"),
    ),
    Mistake(
        "nodes-left-out-of-accuracy",
        "the root or the leaves are left out of the first accuracy. It is over all N nodes. See section B.1.",
        accuracy("correct.mean()", "correct[:-1].mean()"),
        accuracy("correct.mean()", "correct[sorted(set(parents[:-1]))].mean()"),
    ),
    Mistake(
        "percentages",
        "percentages are returned. Section B.1 defines each accuracy as a fraction.",
        accuracy(".float()", ".float() * 100"),
    ),
    Mistake(
        "least-likely-tag",
        "the tag with the lowest belief is predicted, or the misses are counted. See step 5.",
        accuracy("argmax", "argmin"),
        accuracy("== labels", "!= labels"),
    ),
]

GENERAL = [
    Mistake(
        "inputs-overwritten",
        None,
        bp(
            "inside.append(unary[node] + ",
            "inside.append(unary[node].add_(",
            "children[node]))",
            "children[node])).clone())",
            OUTSIDE,
            "inside[parent] + down[parent] - up[node]",
        ),
        score("return sum(node_terms)", "return node_terms[0].add_(sum(node_terms[1:]))"),
        accuracy("leaves = [", "parents.pop(); parents.append(-2); leaves = ["),
    ),
    Mistake(
        "overflow",
        None,
        bp(UP, "(pairwise[node] + inside[node]).exp().sum(1).log()"),
        nll(LOG_Z, "beliefs[-1].exp().sum().log()"),
        loss("scores.log_softmax(1)", "(scores.exp() / scores.exp().sum(1, keepdim=True)).log()"),
        accuracy("variable_beliefs.argmax", "variable_beliefs.exp().argmax"),
    ),
    Mistake(
        "gradient-cut",
        None,
        encoder(OUTPUTS, f"{OUTPUTS}.detach()"),
        potentials("return unary", "return unary.detach()"),
    ),
    Mistake("gradient-partial", None, bp(DOWN, f"{DOWN}.detach()"), nll("log_z - score", "log_z.detach() - score")),
    Mistake("fails-at-size-1", None, bp(" if factors else pairwise", "")),
    Mistake(
        "depends-on-earlier-calls",
        None,
        encoder("hidden, leaf = [], 0", "hidden, leaf = vars(self).setdefault('states', []), 0"),
    ),
    Mistake("transposed", None, bp(", factor_beliefs\n", ", factor_beliefs.mT\n")),
    Mistake(
        "results-swapped",
        None,
        accuracy("correct.mean(), correct[leaves].mean()", "correct[leaves].mean(), correct.mean()"),
    ),
    Mistake("first-entry-wrong", None, bp("reversed(edges)", "reversed(edges[1:])")),
    Mistake("reordered", None, bp("torch.stack(factors)", "torch.stack(factors[::-1])")),
    Mistake("normalised", None, bp(UP, f"{UP} - inside[node].max()")),
    Mistake(
        "not-in-log-space",
        None,
        bp("return variable_beliefs, factor_beliefs", "return variable_beliefs.exp(), factor_beliefs.exp()"),
    ),
]

MISTAKES = BASELINE + POTENTIALS + PROPAGATION + LOSS_AND_ACCURACY + GENERAL
