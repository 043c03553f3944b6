format: 1
title: Releasing the last real allocation leaves its group charged for the placeholders
cause: Application.removeAllocationInternal unbinds the application from its group while it still holds placeholders.
root-cause: Whether an application leaves the trackers is decided as an allocation goes, from part of what it holds
function: Application.removeAllocationInternal
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'tracker-usage: group tracked, with a binding dropped early, too high'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, limits: [{limit: group, groups: [group1], maxresources: {memory: 4}}]}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: gang, queue: root.a, groups: [group1], gang: {size: {memory: 1}}}
  - {op: recover, app: gang, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true, node: n1}
  - {op: recover, app: gang, key: k1, size: {memory: 1}, node: n1}
  - {op: release, key: k1}
