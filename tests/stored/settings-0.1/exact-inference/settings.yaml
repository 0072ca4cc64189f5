# Give this file's folder as ASSIGNMENT to any command. A line that you delete keeps its default.
based_on: exact-inference

# Another seed gives a new term's data, where the assignment has any. Rebuild both the kit and the bundle.
data_seed: 0
# Graded attempts in any 24 hours, on Gradescope. null is no limit.
attempts_per_day: null

# Seconds are CPU time or sleep, but seconds_in_all is by the clock: keep it under Gradescope's timeout.
limits:
  seconds_per_call: 5
  seconds_per_function: 40
  seconds_in_all: 540
  memory_mb: 320

# Visibility is one of visible, hidden, after_due_date, after_published.
checks:
  "sum_product: messages": {points: 2, visibility: visible}
  "sum_product: beliefs": {points: 2, visibility: visible}
  "sum_product: unusual graphs": {points: 1, visibility: visible}
  "sum_product: large graphs": {points: 0.75, visibility: visible}
  "sum_product: inputs left unchanged": {points: 0.25, visibility: visible}
  "variable_elimination: factors": {points: 1.25, visibility: visible}
  "variable_elimination: cliques": {points: 0.75, visibility: visible}
  "variable_elimination: unusual and large graphs": {points: 0.75, visibility: visible}
  "variable_elimination: inputs left unchanged": {points: 0.25, visibility: visible}
  "elimination_width: values": {points: 0.75, visibility: visible}
  "elimination_width: inputs left unchanged": {points: 0.25, visibility: visible}
  "min_fill_order: a greedy order": {points: 0.75, visibility: visible}
  "min_fill_order: inputs left unchanged": {points: 0.25, visibility: visible}
  "question 3b_widths: the elimination widths of the two orders": {points: 1, visibility: after_published}
  "question 3b: the better order": {points: 1, visibility: after_published}
  "question 4a: the largest cliques of the order EDHFBAGIC": {points: 2, visibility: after_published}
  "question 4b: the largest cliques of the order AGICDHFBE": {points: 2, visibility: after_published}
  "question 4c: the better of those two orders": {points: 0.5, visibility: after_published}
  "question 4d: your bound on the treewidth, for n = 10": {points: 2, visibility: after_published}
  "question 5a: the message from A to psi_AE": {points: 1, visibility: after_published}
  "question 5b: the message from psi_BD to B": {points: 1, visibility: after_published}
  "question 5c: the belief at A": {points: 1, visibility: after_published}
  "question 5d: the belief at B": {points: 1, visibility: after_published}
  "question 5e: the belief at psi_BD, for (b, d) = 00, 01, 10, 11": {points: 1, visibility: after_published}
  "question 5f: the partition function": {points: 1, visibility: after_published}
  "question 11: whether your code agrees with your answers on paper": {points: 1, visibility: after_published}
