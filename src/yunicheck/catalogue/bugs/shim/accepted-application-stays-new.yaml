format: 1
title: An application whose pod goes after it was accepted, but before its first ask, stays New for ever
cause: The core ignores the release of a key that it never had, and only an ask moves it on from New, or from Accepted after a soft gang's timeout. Application.flushReleaseableTasks covers only releases from before the acceptance.
root-cause: Only an ask moves an application on from New
function: Application.flushReleaseableTasks
harm: cosmetic
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'pods-progress: application without pods stays New in the core, emptied while Accepted'
steps:
  - {op: add-pod, key: p1, app: job, queue: root.a, size: {memory: 1}}
  - {op: schedule}
  - {op: delete-pod, key: p1}
  - {op: schedule, cycles: 3}
