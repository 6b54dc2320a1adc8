-- +goose Up

-- What each workflow keeps from whom. A row outlives its workflow, as the runs do.
create table secrecy (
    workflow text primary key,
    doc      text not null
);

-- The files and transcripts that a run names.
create table mentions (
    hash text not null,
    run  text not null,
    primary key (hash, run)
);

create table uploads (
    hash   text not null,
    person text not null,
    primary key (hash, person)
);

-- Whom a provider of single sign-on means. A row outlives the account, so that one person keeps one name.
create table identities (
    subject text primary key,
    person  text not null unique,
    name    text not null
);

insert into mentions
select distinct part.atom, run
from (select id as run, doc from runs union all select run, doc from tasks union all select run, doc from entries) as docs, json_tree(doc) as part
where part.key in ('sha256', 'transcript') and part.type = 'text' and length(part.atom) = 64;
