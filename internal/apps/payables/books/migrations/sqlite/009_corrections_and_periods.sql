-- Format 9: recodings, closed months, and the cash discounts that accounting has got.

create table recodings (
    run             text primary key,
    invoice         integer not null references invoices,
    day             text not null,
    reason          text not null,
    bookings_before text not null, -- a JSON list, like the next
    bookings_after  text not null
);

-- A row closes its month, and all before it.
create table closed_periods (
    period    text primary key, -- such as 2026-11
    open_from text not null,    -- the day after it
    run       text not null,
    day       text not null
);

-- The first open day when its export took it. It is null if no month was closed then.
alter table invoices add open_from text;

create table exported_discounts (
    export    text not null,
    payment   integer not null,
    invoice   integer not null,
    times     integer not null, -- 1, or -1 for a discount that is given back since its payment is
    day       text not null,
    open_from text,
    primary key (payment, invoice, export),
    foreign key (payment, invoice) references payment_items
);
create index exported_discounts_by_export on exported_discounts (export);
