format: 1
title: Cancelling a placeholder smaller than its ask holds the application lock while the RM answers
jira: YUNIKORN-3411
cause: Application.tryPlaceholderAllocate notifies the RM before it unlocks.
root-cause: The core waits for the RM with an application's lock held
function: Application.tryPlaceholderAllocate
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-lock-across-rm: application lock held in objects.(*Application).tryPlaceholderAllocate'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: hold-rm}
  - {op: ask, app: app1, key: k1, size: {memory: 2}, task-group: workers}
  - {op: schedule}
