format: 1
title: Placeholders that are not yet sent when an application runs stay unknown to the core
cause: A Running application sends no placeholder, and Application.skipReservationStage makes it run as soon as any other task has left New.
root-cause: The shim guesses from its tasks' states whether a recovered gang has reserved
function: Application.skipReservationStage
harm: wrong-decision
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'restart-keeps-state: allocation lost, while its application is Running and its placeholder task New'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}, gang: {size: {memory: 1}}}
  - {op: restart}
  - {op: schedule, cycles: 3}
  - {op: restart}
  - {op: finish-pod, key: p1}
  - {op: schedule, cycles: 3}
