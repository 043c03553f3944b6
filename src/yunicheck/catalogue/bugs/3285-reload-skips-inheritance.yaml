format: 1
title: A reload does not pass a parent's properties to existing children
jira: YUNIKORN-3285
cause: PartitionContext.updateQueues merges the parent's properties only into queues that it creates.
root-cause: A queue inherits from its parent only when it is created
function: PartitionContext.updateQueues
harm: wrong-decision
affects: v1.6.0 to v1.8.0
shows:
  - 'reload: queue sort by priority not applied'
steps:
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              properties: {application.sort.priority: disabled}
              queues:
                - {name: b}
