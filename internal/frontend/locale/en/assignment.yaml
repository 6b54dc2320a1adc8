message.bad_day: give the first and the last day
message.days_reversed: the last day cannot be before {earliest:date}
message.forward_refused: "{to} may not decide this task; you can still ask them about it"
message.person_excluded: the workflow says that this is not for {person} to decide; ask another person
message.task_for_others: this task is not for {person}
message.unknown_stand_in: this stand-in has already ended
