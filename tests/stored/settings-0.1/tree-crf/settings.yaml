# Give this file's folder as ASSIGNMENT to any command. A line that you delete keeps its default.
based_on: tree-crf

# Another seed gives a new term's data, where the assignment has any. Rebuild both the kit and the bundle.
data_seed: 0
# Graded attempts in any 24 hours, on Gradescope. null is no limit.
attempts_per_day: null

# Seconds are CPU time or sleep, but seconds_in_all is by the clock: keep it under Gradescope's timeout.
limits:
  seconds_per_call: 5
  seconds_per_function: 25
  seconds_in_all: 540
  memory_mb: 320

# Visibility is one of visible, hidden, after_due_date, after_published.
checks:
  "Encoder.forward: values": {points: 1.125, visibility: visible}
  "Encoder.forward: one node, one tag": {points: 0.1875, visibility: visible}
  "Encoder.forward: large magnitudes and sizes": {points: 0.5625, visibility: visible}
  "Encoder.forward: gradients": {points: 0.5625, visibility: visible}
  "Encoder.forward: gradients in the hard cases": {points: 0.1875, visibility: visible}
  "Encoder.forward: repeated calls": {points: 0.1875, visibility: visible}
  "Encoder.forward: inputs left unchanged": {points: 0.1875, visibility: visible}
  "Baseline.forward: values": {points: 0.375, visibility: visible}
  "Baseline.forward: one node, one tag": {points: 0.0625, visibility: visible}
  "Baseline.forward: large magnitudes and sizes": {points: 0.1875, visibility: visible}
  "Baseline.forward: gradients": {points: 0.1875, visibility: visible}
  "Baseline.forward: gradients in the hard cases": {points: 0.0625, visibility: visible}
  "Baseline.forward: repeated calls": {points: 0.0625, visibility: visible}
  "Baseline.forward: inputs left unchanged": {points: 0.0625, visibility: visible}
  "Baseline.loss: values": {points: 0.375, visibility: visible}
  "Baseline.loss: one node, one tag": {points: 0.0625, visibility: visible}
  "Baseline.loss: large magnitudes and sizes": {points: 0.1875, visibility: visible}
  "Baseline.loss: gradients": {points: 0.1875, visibility: visible}
  "Baseline.loss: gradients in the hard cases": {points: 0.0625, visibility: visible}
  "Baseline.loss: repeated calls": {points: 0.0625, visibility: visible}
  "Baseline.loss: inputs left unchanged": {points: 0.0625, visibility: visible}
  "LSTM_CRF.potentials: values": {points: 1.125, visibility: visible}
  "LSTM_CRF.potentials: one node, one tag": {points: 0.1875, visibility: visible}
  "LSTM_CRF.potentials: large magnitudes and sizes": {points: 0.5625, visibility: visible}
  "LSTM_CRF.potentials: gradients": {points: 0.5625, visibility: visible}
  "LSTM_CRF.potentials: gradients in the hard cases": {points: 0.1875, visibility: visible}
  "LSTM_CRF.potentials: repeated calls": {points: 0.1875, visibility: visible}
  "LSTM_CRF.potentials: inputs left unchanged": {points: 0.1875, visibility: visible}
  "belief_propagation: upward pass": {points: 2, visibility: visible}
  "belief_propagation: node marginals": {points: 1.5, visibility: visible}
  "belief_propagation: variable beliefs": {points: 1, visibility: visible}
  "belief_propagation: edge marginals": {points: 1, visibility: visible}
  "belief_propagation: factor beliefs": {points: 1, visibility: visible}
  "belief_propagation: one node, one tag": {points: 0.5, visibility: visible}
  "belief_propagation: large magnitudes": {points: 0.75, visibility: visible}
  "belief_propagation: large and deep trees": {points: 0.5, visibility: visible}
  "belief_propagation: gradients": {points: 1, visibility: visible}
  "belief_propagation: gradients in the hard cases": {points: 0.25, visibility: visible}
  "belief_propagation: repeated calls": {points: 0.25, visibility: visible}
  "belief_propagation: inputs left unchanged": {points: 0.25, visibility: visible}
  "log_score: values": {points: 0.75, visibility: visible}
  "log_score: one node, one tag": {points: 0.125, visibility: visible}
  "log_score: large magnitudes and sizes": {points: 0.375, visibility: visible}
  "log_score: gradients": {points: 0.375, visibility: visible}
  "log_score: gradients in the hard cases": {points: 0.125, visibility: visible}
  "log_score: repeated calls": {points: 0.125, visibility: visible}
  "log_score: inputs left unchanged": {points: 0.125, visibility: visible}
  "negative_log_likelihood: values": {points: 1.125, visibility: visible}
  "negative_log_likelihood: one node, one tag": {points: 0.1875, visibility: visible}
  "negative_log_likelihood: large magnitudes and sizes": {points: 0.5625, visibility: visible}
  "negative_log_likelihood: gradients": {points: 0.5625, visibility: visible}
  "negative_log_likelihood: gradients in the hard cases": {points: 0.1875, visibility: visible}
  "negative_log_likelihood: repeated calls": {points: 0.1875, visibility: visible}
  "negative_log_likelihood: inputs left unchanged": {points: 0.1875, visibility: visible}
  "accuracy: all nodes": {points: 0.75, visibility: visible}
  "accuracy: leaves": {points: 0.75, visibility: visible}
  "accuracy: hard cases": {points: 0.375, visibility: visible}
  "accuracy: inputs left unchanged": {points: 0.125, visibility: visible}
