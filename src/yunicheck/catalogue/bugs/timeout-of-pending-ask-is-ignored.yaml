format: 1
title: A pending ask that the RM releases as timed out stays pending
cause: PartitionContext.removeAllocation keeps the ask on a timeout, taking for granted that the core has already dropped it.
root-cause: The core trusts the reason that the RM gives for a release
function: PartitionContext.removeAllocation
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: false
shows:
  - 'rm-view: pending ask unknown to the RM after unasked confirmation of a timeout'
steps:
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: release, key: k1, reason: timeout}
