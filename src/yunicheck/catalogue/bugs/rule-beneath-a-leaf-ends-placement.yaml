format: 1
title: A rule that gives a queue beneath a leaf rejects the application, where the next rule should be tried
cause: AppPlacementManager.PlaceApplication returns a rule's error at once, and takes a queue that PartitionContext.createQueue will refuse for a match.
function: AppPlacementManager.PlaceApplication
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'admission: rejected for no reason after submission of an application'
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: default}
steps:
  - {op: add-app, app: app1, queue: root.default.new}
