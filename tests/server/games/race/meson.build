suites += {'race': [files(
    'fixture.c',
    'test_chassis.c',
    'test_circuit.c',
    'test_contact.c',
    'test_driver.c',
    'test_forecast.c',
    'test_game.c',
    'test_grip.c',
    'test_line.c',
    'test_pace.c',
    'test_racing.c',
    'test_tactics.c',
), race]}
