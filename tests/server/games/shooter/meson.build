suites += {'shooter': [
    files('scene.c', 'survey.c', 'test_evaluation.c', 'test_level.c', 'test_mission.c',
          'test_prediction.c', 'test_route.c', 'test_rules.c', 'test_snapshots.c',
          'test_whole_level.c', 'test_world.c'),
    shooter]}
