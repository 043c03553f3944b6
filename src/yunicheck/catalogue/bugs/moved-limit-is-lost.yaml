format: 1
title: A limit that a reload moves to a child queue is lost
jira: YUNIKORN-3649
cause: ugm.Manager.UpdateConfig sets the new limits first, and clearing the old one then unlinks every idle tracker beneath it.
function: Manager.UpdateConfig
harm: wrong-decision
affects: v1.7.0 to v1.9.0
shows:
  - 'reload: user limit lost'
config:
  partitions:
    - name: default
      queues:
        - {name: root, submitacl: '*', limits: [{limit: generated, users: [user2], maxresources: {memory: 2}}]}
steps:
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: p
                  queues:
                    - {name: b, limits: [{limit: generated, users: [user2], maxresources: {memory: 1}}]}
