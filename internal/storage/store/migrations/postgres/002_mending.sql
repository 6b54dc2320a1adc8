-- +goose Up

-- Which step of its owner sent a write, and in which round. Empty if the write was found, or sent by release 1.
alter table ledger add column step text not null default '';
alter table ledger add column round integer not null default 0;
