format: 1
title: A reload that changes a queue's type stops its applications for good
jira: YUNIKORN-1566
see-also: [YUNIKORN-1664]
cause: Queue.applyConf switches between leaf and parent whatever the queue holds, and the cycle looks at only one of the two.
function: Queue.applyConf
harm: hang
affects: v1.6.0 to v1.9.0
shows:
  - 'progress: ask in a queue that changed type not placed'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: default}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.default, user: user1}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: default
                  queues:
                    - {name: b}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: schedule}
