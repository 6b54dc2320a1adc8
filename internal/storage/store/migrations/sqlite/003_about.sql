-- +goose Up

-- The field outcome of a completed run's result.
alter table runs add column outcome text not null default '';
update runs set outcome = substr(coalesce(case when json_type(doc, '$.result.outcome') = 'text' then doc ->> '$.result.outcome' end, ''), 1, 60)
where status = 'completed' and doc like '%"outcome":%';
create index runs_by_outcome on runs (outcome, seq) where outcome <> '';
create index runs_by_workflow on runs (workflow, seq);

-- A search reads this, and not the rows with their documents.
create index runs_by_words on runs (seq, words);

-- The inbox is in this order. It is before due if the task has a best_by.
alter table tasks add column soonest text not null default '';
update tasks set soonest = due;
create index tasks_by_urgency on tasks (state, soonest, seq);
