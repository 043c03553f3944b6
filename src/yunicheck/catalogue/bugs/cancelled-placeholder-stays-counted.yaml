format: 1
title: A placeholder released before it is placed keeps its real ask waiting
cause: Application.removeAsksInternal does not count it in the task group, so canReplace expects a placeholder for ever.
root-cause: A placeholder that is cancelled is not counted as gone
function: Application.removeAsksInternal
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'counters: task-group placeholder count too high after release of a placeholder ask'
steps:
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: ask, app: app1, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: release, key: ph1}
