# Give this file's folder as ASSIGNMENT to any command. A line that you delete keeps its default.
based_on: sparse-models

# Another seed gives a new term's data, where the assignment has any. Rebuild both the kit and the bundle.
data_seed: 0
# Graded attempts in any 24 hours, on Gradescope. null is no limit.
attempts_per_day: null

# Seconds are CPU time or sleep, but seconds_in_all is by the clock: keep it under Gradescope's timeout.
limits:
  seconds_per_call: 5
  seconds_per_function: 20
  seconds_in_all: 540
  memory_mb: 320

# Visibility is one of visible, hidden, after_due_date, after_published.
checks:
  "fit_lasso: small cases": {points: 0.375, visibility: visible}
  "fit_lasso: larger cases": {points: 0.5, visibility: visible}
  "fit_lasso: inputs left unchanged": {points: 0.125, visibility: visible}
  "lasso_sweep: small cases": {points: 0.75, visibility: visible}
  "lasso_sweep: larger cases": {points: 1, visibility: visible}
  "lasso_sweep: inputs left unchanged": {points: 0.25, visibility: visible}
  "irrepresentable: small cases": {points: 0.75, visibility: visible}
  "irrepresentable: larger cases": {points: 1, visibility: visible}
  "irrepresentable: inputs left unchanged": {points: 0.25, visibility: visible}
  "fit_heterogeneous: test error": {points: 1.75, visibility: visible}
  "fit_heterogeneous: inputs left unchanged": {points: 0.25, visibility: visible}
  "fit_ordered: test error": {points: 1.75, visibility: visible}
  "fit_ordered: inputs left unchanged": {points: 0.25, visibility: visible}
  "fit_graphical_lasso: small cases": {points: 0.75, visibility: visible}
  "fit_graphical_lasso: larger cases": {points: 1, visibility: visible}
  "fit_graphical_lasso: inputs left unchanged": {points: 0.25, visibility: visible}
  "precision_recall: small cases": {points: 0.75, visibility: visible}
  "precision_recall: larger cases": {points: 1, visibility: visible}
  "precision_recall: inputs left unchanged": {points: 0.25, visibility: visible}
  "fit_dtrace: small cases": {points: 1.5, visibility: visible}
  "fit_dtrace: larger cases": {points: 2, visibility: visible}
  "fit_dtrace: inputs left unchanged": {points: 0.5, visibility: visible}
  "glasso_condition: small cases": {points: 1.5, visibility: visible}
  "glasso_condition: larger cases": {points: 2, visibility: visible}
  "glasso_condition: inputs left unchanged": {points: 0.5, visibility: visible}
  "dtrace_condition: small cases": {points: 1.5, visibility: visible}
  "dtrace_condition: larger cases": {points: 2, visibility: visible}
  "dtrace_condition: inputs left unchanged": {points: 0.5, visibility: visible}
  "question 2.1_train: the Lasso's training MSE": {points: 0.5, visibility: after_published}
  "question 2.1_test: its test MSE": {points: 0.5, visibility: after_published}
  "question 3.2_precision: the precision of graphical Lasso": {points: 2, visibility: after_published}
  "question 3.2_recall: its recall": {points: 2, visibility: after_published}
  "question 3.3: the largest c that meets condition (25)": {points: 4, visibility: after_published}
  "question 3.5: the largest c that meets condition (28)": {points: 4, visibility: after_published}
