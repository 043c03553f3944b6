format: 1
title: The completing timeout holds the application lock while the RM answers
jira: YUNIKORN-3411
cause: Application.timeoutStateTimer releases the unused placeholders before it unlocks.
root-cause: The core waits for the RM with an application's lock held
function: Application.timeoutStateTimer
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-lock-across-rm: application lock held in objects.(*Application).setStateTimer.(*Application).timeoutStateTimer.func1'
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: gang, queue: root.a, gang: {size: {memory: 1}}}
  - {op: recover, app: gang, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: recover, app: gang, key: k1, size: {memory: 1}, node: n1}
  - {op: release, key: k1}
  - {op: hold-rm}
  - {op: advance, seconds: 31}
