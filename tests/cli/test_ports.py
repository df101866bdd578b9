from l10n_admin.stack.ports import free_ports


def test_a_reserved_port_is_not_given_out_though_nothing_listens_on_it():
    reserved = range(20_000, 26_000)
    ports = free_ports(100, reserved)
    assert (len(set(ports)), [port for port in ports if port in reserved]) == (100, [])
