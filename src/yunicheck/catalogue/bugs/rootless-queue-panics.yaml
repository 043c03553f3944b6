format: 1
title: A fixed rule for a queue whose name begins with root makes the first application panic
cause: The rule takes any name that begins with the letters root for a whole path. Placement then looks for the dot before its parent, and there is none.
function: fixedRule.initialise
harm: crash
affects: v1.6.0 to v1.9.0
shows:
  - 'no-crash: panic in placement.(*AppPlacementManager).PlaceApplication < scheduler.(*PartitionContext).AddApplication'
config:
  partitions:
    - name: default
      placementrules:
        - {name: fixed, value: rootless, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: rootless}
steps:
  - {op: add-app, app: app1, queue: x}
