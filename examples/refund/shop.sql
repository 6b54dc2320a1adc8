create table orders (number text primary key, total text not null, status text not null);
insert into orders values ('A-1', '49.90', 'lost'), ('A-2', '120.00', 'delivered');
