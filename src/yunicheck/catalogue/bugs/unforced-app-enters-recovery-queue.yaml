format: 1
title: An application that is not forced can have a placement rule create the recovery queue for it
cause: While root.@recovery@ does not exist, AppPlacementManager.PlaceApplication checks only root's ACL, and PartitionContext.AddApplication then creates the recovery queue whether or not the application is forced.
function: AppPlacementManager.PlaceApplication
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'admission: accepted it was not forced after submission of an application'
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided, create: true}
      queues:
        - {name: root, submitacl: '*', queues: [{name: a}]}
steps:
  - {op: add-app, app: app1, queue: root.@recovery@}
