format: 1
title: After a restart, a running gang reserves again, and its pods take no room in the core meanwhile
cause: Every recovered task starts as New, so Application.skipReservationStage sees no reason to skip, and a Reserving application sends only placeholders.
root-cause: The shim guesses from its tasks' states whether a recovered gang has reserved
function: Application.skipReservationStage
harm: wrong-decision
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'restart-keeps-state: allocation lost, while its application is Reserving and its task New'
  - 'pods-agree: pod in the core missing, while its application is Reserving and its task New'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 4}, task-group: workers, gang: {size: {memory: 4}}}
  - {op: schedule, cycles: 5}
  - {op: restart}
  - {op: schedule, cycles: 4}
