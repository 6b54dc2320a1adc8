-- +goose Up
-- From here on, an entry's doc lacks its id.

-- A run is closing from its last word until a worker has seen it complete in Temporal.
alter table runs add column closing boolean not null default false;
create index runs_closing on runs (id) where closing;

-- Whether retention has taken the run's data away.
alter table runs add column erased boolean not null default false;
create index mentions_by_run on mentions (run);
create index deliveries_by_event on deliveries (event);

-- What the store knows of itself: its last test of health, the policy that it has last seen, its transfer, and the times that its schedules had due then.
create table facts (
    name text primary key,
    doc  text not null
);

-- The sums and counts that the policy takes over a run's writes. They follow each change to the ledger, and go when the run ends.
create table totals (
    owner text not null,
    id    text not null,
    doc   text not null,
    primary key (owner, id)
);

-- Whether data is in Zstandard. The hash is that of the plain bytes.
alter table blobs add column packed boolean not null default false;
alter table blobs add column given_again_at bigint not null default 0; -- when a file that was there already was last stored
