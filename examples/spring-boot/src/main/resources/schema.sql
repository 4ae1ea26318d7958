create table product (id int primary key, name varchar(40), category int, price decimal(8, 2));
create index on product (category);
create table sale (id identity primary key, customer varchar(40), total decimal(10, 2));
insert into product select x, 'Product ' || x, mod(x, 50), 1 + mod(x * 37, 9000) / 100.0 from system_range(1, 1000);
