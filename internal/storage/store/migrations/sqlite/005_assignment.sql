-- +goose Up

-- A task is held while it is in the inbox of the one to whom it was forwarded, and in no other.
alter table tasks add column step text not null default '';
alter table tasks add column forwarded_to text not null default '';
alter table tasks add column forwarded_id text not null default '';
alter table tasks add column held boolean not null default false;
alter table tasks add column watched boolean not null default false;
alter table tasks add column unattended boolean not null default false;
-- Who cannot decide it as a stand-in, between commas. It is * if nobody can.
alter table tasks add column no_stand_ins text not null default '';
update tasks set no_stand_ins = '*' where state = 'open' and kind not in ('approval', 'question');

-- An inbox reads this, and not the rows with their documents.
create index tasks_by_addressee on tasks (state, soonest, seq, roles, not_by, forwarded_id, held, unattended, no_stand_ins, run, step) where state = 'open';

-- Remarks belong to a step, so they outlast the task that an edit or a retry replaces.
create table remarks (
    seq     integer primary key,
    id      text not null unique,
    run     text not null,
    step    text not null,
    task    text not null,
    kind    text not null,
    awaited text not null, -- the id of a person who has yet to reply
    doc     text not null
);
create index remarks_by_step on remarks (run, step, seq);
create index remarks_by_awaited on remarks (awaited);

create table stand_ins (
    id        text primary key,
    absent    text not null, -- a person's id, as is stand_in
    stand_in  text not null,
    first_day text not null,
    last_day  text not null,
    doc       text not null
);
