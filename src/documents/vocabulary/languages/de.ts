import type { Language } from '../language.js';

export const de: Language = {
  fields: {
    id: 'kennung',
    title: 'titel, aufgabe, schuld, technische schuld, thema, bezeichnung, befund, maßnahme, funktion',
    status: 'zustand',
    priority: 'priorität',
    severity: 'schweregrad, schwere, kritikalität',
    owner: 'verantwortlich(e/er/), zuständig(keit), verantwortung, bearbeiter, zugewiesen, zugewiesen an, wer',
    target:
      'termin, fällig, fällig (am/bis), fälligkeit, frist, zieldatum, zieltermin, bis wann, fälligkeitsdatum, ablaufdatum, erledigen bis',
    milestone: 'meilenstein, zielversion',
    closed: 'erledigt am, (geschlossen/behoben/abgeschlossen) am',
    revisit: 'wiedervorlage, erneut prüfen wenn, auslöser',
    snooze: 'zurückgestellt bis',
    exitCriteria: 'abnahmekriterien, akzeptanzkriterien, fertig wenn',
    dependsOn: 'abhängig von, hängt ab von, abhängigkeit(en), blockiert durch, voraussetzung(en)',
    resolution: 'behoben (in/durch)',
    description: 'beschreibung, zusammenfassung',
    effort: 'aufwand, schätzung',
    detail:
      'auswirkung(en), risiko, ort, datei(en), kontext, ursache, lösung, lösungsvorschlag, bereich, kategorie, datum, warum, notiz(en)',
    tally: 'anzahl, bedeutung, metrik, änderung(en)',
    updated: 'zuletzt aktualisiert, letzte aktualisierung, stand',
    review: 'nächste (prüfung/überprüfung)',
  },
  statuses: {
    open: 'offen(e), geplant(e), ausstehend(e), nicht (begonnen/erledigt/behoben), zu erledigen, zurückgestellt(e)',
    in_progress: 'in arbeit, in (bearbeitung/umsetzung/prüfung), begonnen, teilweise, laufend(e)',
    blocked: 'blockiert(e), wartet, pausiert',
    done: `(erledigt/behoben/abgeschlossen/geschlossen/gelöst/umgesetzt/fertig)(e),
      (getilgt/abgebaut/beseitigt/implementiert)(e)`,
    dropped: '(verworfen/abgelehnt/abgebrochen)(e), hinfällig, entfällt, wird nicht behoben',
  },
  priorities: { P0: 'kritisch(e), dringend(e)', P1: 'hoch, hohe', P2: 'mittel, mittlere', P3: 'niedrig(e), gering(e)' },
  sections: {
    aside: `… legende, vorlage, anleitung, regeln, konventionen, inhalt, inhaltsverzeichnis, referenzen,
      änderungshistorie, änderungsprotokoll, nicht ziele, … kriterien, statistik, glossar, beispiel, vorgehen,
      vorgehensweise, prozess, pflege, grundsätze, … richtlinien, … definitionen, verweise`,
    commentary:
      'übersicht, überblick, zusammenfassung, einleitung, hintergrund, zweck, ziel(e), hinweise, notizen, metriken, risiken, fazit',
    work: `… schulden, … aufgaben, … probleme, … fehler, … verbesserungen, … einschränkungen, … maßnahmen,
      (kurz/mittel/lang)fristig, ideen, offene punkte`,
  },
  stages: 'stufe, meilenstein, woche',
  plans: 'zeitplan, fahrplan, nächste schritte, empfehlungen',
  ahead: 'geplant(e/er/es/), ziel, zielquartal, bis, frist, termin, voraussichtlich(e)',
  filler: 'der, die, das, und, technische, schulden, aufgaben, probleme, punkte, priorität, kürzlich',
  placeholders: 'kein(e/er/), niemand, nicht zugewiesen, unbekannt',
  months: 'januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember',
};
