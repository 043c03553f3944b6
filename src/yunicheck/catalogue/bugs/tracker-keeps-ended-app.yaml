format: 1
title: An application whose last work is a pending ask keeps a slot of its user's limit
cause: Only the removal of an allocation takes an application out of the trackers, and only if nothing is pending then. The user's tracker then stays for ever. Its group binding stays too, and passes to the next application of that name.
root-cause: Whether an application leaves the trackers is decided as an allocation goes, from part of what it holds
function: Application.removeAllocationInternal
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'counters: user running count too high under an application limit'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: b, limits: [{limit: generated, users: [user2], maxapplications: 1}]}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b, user: user2}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: release, key: k1}
  - {op: release, key: k2}
  - {op: advance, seconds: 31}
