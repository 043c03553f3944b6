format: 1
title: A user whose last application ends while another goroutine asks for their headroom causes a panic
cause: Manager.ensureGroupTrackerForApp looks the user's tracker up a second time, without creating it, and DecreaseTrackedResource may have deleted it since the first.
root-cause: A user's tracker is deleted while others still rely on it
function: Manager.ensureGroupTrackerForApp
harm: crash
affects: v1.6.0 to v1.9.0
shows:
  - 'no-crash: panic in ugm.(*UserTracker).hasGroupForApp < ugm.(*Manager).ensureGroupTrackerForApp, in a race of cycle and remove-app'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: pause, goroutine: cycle, function: Manager.ensureGroupTrackerForApp}
  - {op: schedule}
  - {op: remove-app, app: job}
  - {op: resume}
