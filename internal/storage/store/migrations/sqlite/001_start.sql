-- +goose Up
-- Times are milliseconds since 1970. Columns named doc, and users' values, hold JSON.

create view clock as select cast(unixepoch('subsec') * 1000 as integer) as now;

create table blobs (
    hash    text primary key,
    used_on integer, -- the last day on which it was stored; null if it stays for good
    data    blob not null
);
create index blobs_by_use on blobs (used_on) where used_on is not null;

create table ledger (
    tool       text not null,
    key        text not null,
    state      text not null,
    version    integer not null,
    generation integer not null,
    owner      text not null,
    args       text not null,
    result     text not null,
    settled_at integer not null,
    shared     boolean not null,
    primary key (tool, key)
);
create index ledger_by_owner on ledger (owner);
create index ledger_claimed on ledger (owner) where state = 'claimed';

create table runs (
    seq         integer primary key,
    id          text not null unique,
    workflow    text not null,
    parent      text not null,
    status      text not null,
    round       integer not null,
    started_at  integer not null,
    incarnation text not null default '',
    cancelling  boolean not null default false,
    outline     text not null default '', -- a blob
    words       text not null,            -- what a search finds it by
    doc         text not null
);
create index runs_by_status on runs (status);
create index runs_by_parent on runs (parent);

create table parts (
    run     text not null,
    name    text not null,
    idle    boolean not null default false,
    wake_at integer not null default 0,
    primary key (run, name)
);

create table waits (
    run       text not null,
    step      text not null,
    part      text not null,
    execution text not null,
    event     text not null,
    key       text not null,
    doc       text not null,
    primary key (run, step)
);
create index waits_by_event on waits (event, key);

create table events (
    seq     integer primary key,
    id      text not null unique,
    name    text not null,
    key     text not null,
    data    text not null,
    sent_at integer not null
);
create index events_by_name on events (name, key);

create table deliveries (
    run   text not null,
    event integer not null,
    step  text not null,
    primary key (run, event)
);

create table tasks (
    seq        integer primary key,
    id         text not null unique,
    run        text not null,
    part       text not null,
    execution  text not null,
    state      text not null,
    standalone boolean not null,
    kind       text not null,
    roles      text not null, -- between commas, as is not_by
    not_by     text not null,
    due        text not null, -- a date, which is far off if it has none
    escalated  boolean not null,
    words      text not null,
    doc        text not null
);
create index tasks_by_run on tasks (run, state);
create index tasks_by_state on tasks (state, due, seq);

create table told (
    task     text not null,
    channel  text not null,
    occasion text not null,
    retry_at integer not null, -- 0 once the channel has taken it
    primary key (task, channel, occasion)
);

create table entries (
    seq     integer primary key,
    id      text not null unique,
    run     text not null,
    audited boolean not null,
    at      integer not null,
    doc     text not null
);
create index entries_by_run on entries (run, seq);
create index entries_audited on entries (seq) where audited;

create table users (
    name          text primary key,
    password_hash text not null,
    doc           text not null
);
create unique index users_by_name on users (lower(name));

create table tokens (
    hash    text primary key,
    owner   text not null,
    ends_at integer not null
);

create table notes (
    seq integer primary key,
    id  text not null unique,
    key text not null,
    doc text not null
);
create index notes_by_key on notes (key);

-- The ledger may lack writes of the runs that began before one of these.
create table restores (at integer not null);
