format: 1
title: A reload that drops a group's limit panics if a user's last allocation is just going
cause: Manager.DecreaseTrackedResource deletes the user's tracker before it takes the application off the group's. Manager.resetGroupEarlierUsage finds the application there in between, and follows it to a user tracker that is nil.
root-cause: A user's tracker is deleted while others still rely on it
function: Manager.resetGroupEarlierUsage
harm: crash
affects: v1.9.0
shows:
  - 'no-crash: panic in ugm.(*Manager).resetGroupEarlierUsage < ugm.(*Manager).clearEarlierSetGroupLimits, in a race of release and reload'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              limits:
                - {limit: generated, groups: [group2], maxresources: {memory: 2}}
              queues:
                - {name: a}
steps:
  - {op: add-app, app: app1, queue: root.p.a, user: user1, groups: [group1, group2]}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: pause, goroutine: handler, function: GroupTracker.decreaseTrackedResource}
  - {op: release, key: k1}
  - op: reload
    config:
      partitions:
        - name: default
          queues: []
