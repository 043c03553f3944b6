format: 1
title: An application whose pod goes before the core has accepted it stays New for ever
jira: YUNIKORN-3089
cause: Task.releaseAllocation sends its release before the core has the application, and nothing removes the application later.
root-cause: Only an ask moves an application on from New
function: Task.releaseAllocation
harm: cosmetic
affects: shim v1.8.0
shim: true
shows:
  - 'pods-progress: application without pods stays New in the core, emptied while New'
steps:
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: delete-pod, key: p1}
  - {op: schedule, cycles: 3}
