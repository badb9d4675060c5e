# Gives the program fauxlet::fauxlet and the function fauxlet_add_scenarios().
include("${CMAKE_CURRENT_LIST_DIR}/fauxletTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FauxletScenarios.cmake")
