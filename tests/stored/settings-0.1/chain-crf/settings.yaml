# Give this file's folder as ASSIGNMENT to any command. A line that you delete keeps its default.
based_on: chain-crf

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
  "log_partition: small cases": {points: 3, visibility: visible}
  "log_partition: values": {points: 3, visibility: visible}
  "log_partition: large magnitudes": {points: 2, visibility: visible}
  "log_partition: large sizes": {points: 2, visibility: visible}
  "log_partition: gradients": {points: 2, visibility: visible}
  "log_partition: gradients in the hard cases": {points: 1, visibility: visible}
  "log_partition: start and stop scores": {points: 2, visibility: visible}
  "log_partition: repeated calls": {points: 0.5, visibility: visible}
  "log_partition: inputs left unchanged": {points: 0.5, visibility: visible}
  "log_score: small cases": {points: 0.75, visibility: visible}
  "log_score: values": {points: 0.75, visibility: visible}
  "log_score: large magnitudes": {points: 0.5, visibility: visible}
  "log_score: large sizes": {points: 0.5, visibility: visible}
  "log_score: gradients": {points: 0.5, visibility: visible}
  "log_score: gradients in the hard cases": {points: 0.25, visibility: visible}
  "log_score: start and stop scores": {points: 0.5, visibility: visible}
  "log_score: repeated calls": {points: 0.125, visibility: visible}
  "log_score: inputs left unchanged": {points: 0.125, visibility: visible}
  "neg_log_likelihood: small cases": {points: 0.75, visibility: visible}
  "neg_log_likelihood: values": {points: 0.75, visibility: visible}
  "neg_log_likelihood: large magnitudes": {points: 0.5, visibility: visible}
  "neg_log_likelihood: large sizes": {points: 0.5, visibility: visible}
  "neg_log_likelihood: gradients": {points: 0.5, visibility: visible}
  "neg_log_likelihood: gradients in the hard cases": {points: 0.25, visibility: visible}
  "neg_log_likelihood: start and stop scores": {points: 0.5, visibility: visible}
  "neg_log_likelihood: repeated calls": {points: 0.125, visibility: visible}
  "neg_log_likelihood: inputs left unchanged": {points: 0.125, visibility: visible}
  "viterbi_decode: small cases": {points: 2, visibility: visible}
  "viterbi_decode: max score": {points: 3, visibility: visible}
  "viterbi_decode: best path": {points: 3, visibility: visible}
  "viterbi_decode: ties": {points: 2, visibility: visible}
  "viterbi_decode: large magnitudes": {points: 1.5, visibility: visible}
  "viterbi_decode: large sizes": {points: 1.5, visibility: visible}
  "viterbi_decode: start and stop scores": {points: 2, visibility: visible}
  "viterbi_decode: repeated calls": {points: 0.5, visibility: visible}
  "viterbi_decode: inputs left unchanged": {points: 0.5, visibility: visible}
