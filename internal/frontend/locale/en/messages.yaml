# How the pages word a message of the engine. One that is not here is shown as it is, or folded away if it is why a run failed.
message.agent_asks: "An agent asks this while it works on: {goal:text}"
message.agent_question: "{question}"
message.approve_call: "Approve: {tool:name}"
message.ask_step: "{title:text}"
message.titled_step: "{title:text}"
message.do_step: "{goal:text}"
message.did_write_happen: "Did this happen? {tool:name}"
message.does_write_stand: "Does this still stand? {tool:name}"
message.step_failed: A step has failed, and the run is paused
message.step_met_outage: Another system is down, and the run tries again by itself
message.permission_lacking: A permission or a secret is missing
message.undo_failed: "This could not be undone: {tool:name}"
message.no_model: No model is set up, so this step is a person's.
message.rule_reason: "{text:text}"
message.rule_says_so: The policy asks for it.
message.rule_says_so_when: The policy asks for it.

message.rejected: rejected by {person}
message.call_rejected: rejected by {person}
message.question_rejected: "{title:q} was rejected by {person}"
message.call_denied: "the policy does not allow this. {why:text}"
message.cancelled: cancelled by {person}
message.cancelled_without_undo: cancelled by {person}, with nothing to be undone
message.run_cancelled: the run was cancelled
message.task_expired: nobody decided {title:q} within {duration}
message.fail_step: "{text:text}"
message.go_tool_failed: "{cause}"
message.go_tool_refused: "{text}"
message.rules_missed: "{sentences:text}"

message.already_approved: you have approved what you can; it needs another person now
message.arguments_fixed: a field was changed that cannot be changed here
message.condition_fails: that does not pass this step's check
message.condition_fails_for: that does not pass this step's check
message.decision_unfit: something in the form is missing or has the wrong form
message.input_unfit: something in the form is missing or has the wrong form
message.person_barred: the policy says that this is not for {person} to decide; ask another person
message.task_decided: "this task was already {decision:text}"
message.task_for_other_role: this task is for the role {roles}, which {person} does not hold
message.task_has_expired: this task has expired
message.view_too_long: that is over {rows} rows; narrow the list with its filters
message.task_withdrawn: this task is no longer open
