format: 1
title: A reload does not change the application limit of root
cause: Queue.applyConf skips maxapplications for root along with the resources, although NewConfiguredQueue sets it.
function: Queue.applyConf
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'reload: queue max apps not applied'
steps:
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - {name: root, submitacl: '*', maxapplications: 1}
