-- +goose Up

-- Which step of its owner sent a write, and in which round. Empty if the write was found, or sent by release 1.
alter table ledger add column step text not null default '';
alter table ledger add column round integer not null default 0;
drop index ledger_by_owner;
create index ledger_by_owner on ledger (owner, tool, step);

-- Every rule by which a tool's keys were ever derived.
create table key_rules (
    tool       text not null,
    id         text not null,
    doc        text not null,
    shapes     text not null default '[]', -- the sets of arguments by which rows that the rule cannot key are compared
    indexed_to text not null default '',   -- the last key of the ledger that has its alias
    indexed    boolean not null default false,
    primary key (tool, id)
);

-- What a rule calls a write that was made under another. A free row has no alias.
create table key_aliases (
    alias text not null,
    args  text not null, -- a hash
    owner text not null,
    tool  text not null,
    key   text not null,
    primary key (alias, args, owner, key)
);
create index key_aliases_by_row on key_aliases (tool, key);

-- The latest of restores that the row has been reconciled with.
alter table ledger add column reconciled_with integer not null default 0;

-- Writes that a restored run relies on, and that the target no longer holds. They go when the run ends.
create table gone_writes (
    run  text not null,
    tool text not null,
    key  text not null,
    primary key (run, tool, key)
);

-- Those of restores after which release 1 has gone on working, so that it is too late to review their gaps.
create table past_restores (at integer primary key);
insert into past_restores select distinct at from restores where exists (select 1 from entries where entries.at > restores.at);

-- How often a run was resumed, migrated or retried, and whether the person who cancelled it wants nothing undone.
alter table runs add column leg integer not null default 0;
alter table runs add column keeps_writes boolean not null default false;

-- What the parts of a run's attempt had done when they ended, for a retry. A run that completes leaves none.
create table checkpoints (
    run  text not null,
    leg  integer not null,
    part text not null,
    doc  text not null,
    primary key (run, leg, part)
);

-- Runs that are between two legs.
create table moves (
    run text primary key,
    leg integer not null, -- the one that ends
    at  integer not null,
    doc text not null
);

-- When a run last ended. Zero if that was under release 1, so that its failures cause no notices.
alter table runs add column ended_at integer not null default 0;
create index runs_by_failure on runs (status, ended_at) where status = 'failed';
